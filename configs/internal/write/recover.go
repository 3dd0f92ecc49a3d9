package write

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// halfWrittenError says that a change is neither made nor undone. The guards are still there, so no plan can use the files.
type halfWrittenError struct{ problem string }

func (e *halfWrittenError) Error() string { return e.problem }

func strayGuardError(guard string) error {
	return &halfWrittenError{fmt.Sprintf("%s says that a run of tofu expand or tofu collapse did not finish, and that run's folder %s "+
		"is gone or is another user's. Restore the module's files from version control, and delete that file", Shown(guard), stagingName)}
}

// recoverIn waits for the run that has its staging folder in a folder. If that was killed, recoverIn
// finishes or undoes its work, and returns a sentence that says which.
func recoverIn(home string) (string, error) {
	s, err := lockStaging(home)
	if err != nil {
		return "", err
	}
	said, err := s.recoverIfKilled()
	s.unlock()
	return said, err
}

func (s *staging) recoverIfKilled() (string, error) {
	j, err := s.readJournal()
	if os.IsNotExist(err) {
		if found, err := s.empty(); err != nil || !found {
			return "", err
		}
		return "It left no module half written, and its temporary files have been removed.", nil
	}
	if err != nil {
		return "", &halfWrittenError{fmt.Sprintf("the journal of a run that was stopped cannot be read (%s). %s", err, s.byHand())}
	}
	return s.recover(j)
}

func (s *staging) byHand() string {
	return fmt.Sprintf("Put the files right by hand or from version control, and then delete %s and every %s",
		Shown(s.path(stagingName)), guardName)
}

// recover undoes a journal's steps, since the files that they were computed from may have changed by now. It finishes them
// instead if all are taken, or if undoing would lose an edit and finishing would not.
func (s *staging) recover(j journal) (string, error) {
	var toUndo, toFinish []step
	var blockUndoing, blockFinishing []string
	for _, t := range j.Steps {
		now, err := contentOf(s.path(t.Path))
		if err != nil {
			return "", err
		}
		// These are the contents that the run left at the path.
		left, taken := t.Old, s.isTaken(t)
		if taken {
			left = t.New
		} else if s.isHalfTaken(t) {
			left = ""
		}
		restored := left != t.Old && now == t.Old
		if left != t.Old && !restored {
			toUndo = append(toUndo, t)
			if now != left {
				blockUndoing = append(blockUndoing, s.describe(t))
			}
		}
		if !taken {
			toFinish = append(toFinish, t)
		}
		if restored || !taken && (now != left || t.New != "" && !exists(s.path(t.newPath()))) {
			blockFinishing = append(blockFinishing, s.describe(t))
		}
	}
	// Without its guards, the folder has been in use since, and old steps may no longer fit it.
	guarded := !slices.ContainsFunc(j.Guards, func(guard string) bool { return !exists(s.path(guard)) })
	canFinish := len(blockFinishing) == 0 && (guarded || len(toFinish) == 0)

	said, steps, do := "Its changes have been undone.", toUndo, s.takeBack
	slices.Reverse(steps)
	switch {
	case canFinish && len(toFinish) == 0:
		said, steps = "It had written all its files, and its temporary files have been removed.", nil
	case len(blockUndoing) == 0:
	case canFinish:
		said, steps, do = "Its changes have been finished, since undoing them would have lost a later edit.", toFinish, s.take
	default:
		return "", &halfWrittenError{fmt.Sprintf(
			"a run of tofu expand or tofu collapse was stopped, and its work can be neither finished nor undone without losing a later "+
				"change to one of these files:\n  %s\n\n%s", strings.Join(append(blockUndoing, blockFinishing...), "\n  "), s.byHand())}
	}
	for _, t := range steps {
		if err := do(t); err != nil {
			return "", &halfWrittenError{fmt.Sprintf("the work of a run that was stopped cannot be repaired (%s). %s", err, s.byHand())}
		}
	}
	return said, s.close(j)
}

// describe names a step's path for a message, with the place of what was there before, if the step has taken that away.
func (s *staging) describe(t step) string {
	if t.Old != "" && s.isTaken(t) {
		return fmt.Sprintf("%s, whose earlier version is %s", Shown(s.path(t.Path)), Shown(s.path(t.oldPath())))
	}
	return Shown(s.path(t.Path))
}
