package e2e

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"
)

// killAtStep runs Nigari under ptrace, and kills it as it is about to rename or remove a file for the nth time.
// It reports false if the run ended before that.
func killAtStep(t *testing.T, n int, dir string, args ...string) bool {
	t.Helper()
	runtime.LockOSThread() // Only the thread that started a process can trace it.
	defer runtime.UnlockOSThread()
	cmd := exec.Command(nigari, args...)
	cmd.Dir, cmd.Env = dir, append([]string{"HOME=" + dir, "GOGC=400"}, isolated...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Skipf("processes cannot be traced here: %v", err)
	}
	pid := cmd.Process.Pid
	for {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-pid, &status, unix.WALL, nil)
		switch {
		case err != nil:
			t.Fatal(err)
		case !status.Stopped() && thread == pid:
			return status.Signaled()
		case !status.Stopped():
			continue
		case status.StopSignal() == unix.SIGTRAP:
			_ = unix.PtraceSetOptions(thread, unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_EXITKILL)
		case status.StopSignal() == unix.SIGTRAP|0x80 && entersRenameOrRemove(thread):
			if n--; n == 0 {
				_ = unix.Kill(pid, unix.SIGKILL)
			}
		}
		signal := 0
		if status.StopSignal() == unix.SIGURG { // Go preempts goroutines with it.
			signal = int(unix.SIGURG)
		}
		_ = unix.PtraceSyscall(thread, signal) // These calls fail only for a thread that has ended.
	}
}

func entersRenameOrRemove(thread int) bool {
	var info struct { // the start of the kernel's ptrace_syscall_info
		op     uint8
		_      [23]byte
		number uint64
	}
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(info), uintptr(unsafe.Pointer(&info)), 0, 0)
	return info.op == unix.PTRACE_SYSCALL_INFO_ENTRY && slices.Contains([]uint64{unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_UNLINKAT}, info.number)
}

func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	found := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// appliedWrappers returns the files of an applied root module over a wrapper that inherits and one that was written by hand.
func appliedWrappers(t *testing.T) map[string]string {
	dir := writeFiles(t, map[string]string{
		"live/main.tf": "module \"a\" {\n  source = \"../wrapper\"\n  size = 2\n}\nmodule \"b\" {\n  source = \"../by-hand\"\n  size = 2\n}\n",
		"base/main.tf": "variable \"size\" { default = 0 }\nresource \"terraform_data\" \"this\" { count = var.size }\n" +
			"output \"size\" { value = var.size }\n",
		"wrapper/main.tf":      "terraform { experiments = [module_inherits] }\nmodule \"base\" {\n  source = \"../base\"\n  inherits {}\n}\n",
		"by-hand/main.tf":      "module \"base\" {\n  source = \"../base\"\n  size   = var.size\n}\n",
		"by-hand/variables.tf": "variable \"size\" { default = 0 }\n",
		"by-hand/outputs.tf":   "output \"size\" { value = module.base.size }\n",
	})
	for _, args := range [][]string{{"-chdir=by-hand", "get"}, {"-chdir=live", "get"}, {"-chdir=live", "apply", "-auto-approve"}} {
		if _, complaints, ok := runWith(t, nil, nigari, dir, args...); !ok {
			t.Fatalf("%v: %s", args, complaints)
		}
	}
	return filesIn(t, dir)
}

var writingCommands = map[string][]string{
	"in-place": {"-chdir=live", "expand", "-in-place"},
	"beside":   {"-chdir=live", "expand", "-beside"},
	"collapse": {"-chdir=by-hand", "collapse", "-write"},
	"out":      {"-chdir=live", "expand", "-out=../plain"},
}

func TestAKillAtAnyStepLosesNothing(t *testing.T) {
	t.Parallel()
	before := appliedWrappers(t)
	for name, args := range writingCommands {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := writeFiles(t, before)
			run(t, nigari, whole, args...)
			after, last, halfWritten := filesIn(t, whole), before, 0
			for step := 1; ; step++ {
				dir := writeFiles(t, before)
				if !killAtStep(t, step, dir, args...) {
					break
				}
				left := filesIn(t, dir)
				maps.DeleteFunc(left, func(name, _ string) bool { return strings.Contains(name, ".tofu-writing/") })
				for name := range before {
					if after[name] != "" && left[name] != before[name] && left[name] != after[name] {
						t.Fatalf("step %d: %s is %q", step, name, left[name])
					}
				}
				isMixed := !maps.Equal(left, before) && !maps.Equal(left, after)
				if isMixed && !maps.Equal(left, last) {
					halfWritten, last = halfWritten+1, left
					checkNoPlanChanges(t, dir, before["live/terraform.tfstate"])
				}
				said, complaints, ok := runWith(t, nil, nigari, dir, args...)
				if !ok || isMixed && !strings.Contains(string(said), "An earlier run was interrupted") {
					t.Fatalf("after step %d: %s%s", step, said, complaints)
				}
				if diff := cmp.Diff(after, filesIn(t, dir)); diff != "" {
					t.Fatalf("after step %d:\n%s", step, diff)
				}
			}
			if halfWritten < 3 {
				t.Errorf("only %d kills fell between the first step and the last", halfWritten)
			}
		})
	}
}

// checkNoPlanChanges fails if either engine, in a copy of the files, plans any change to the sources or to their expansion.
func checkNoPlanChanges(t *testing.T, killed, state string) {
	t.Helper()
	dir := writeFiles(t, filesIn(t, killed))
	root := filepath.Join(dir, "live")
	if _, err := os.Stat(filepath.Join(dir, "plain", "live")); err == nil {
		root = filepath.Join(dir, "plain", "live")
		writeInto(t, root, map[string]string{"terraform.tfstate": state})
		run(t, stock, root, "get")
	}
	for _, binary := range []string{nigari, stock} {
		if plan, ok := run(t, binary, root, "plan"); ok && !strings.Contains(string(plan), "No changes.") {
			t.Fatalf("%s plans:\n%s", binary, plan)
		}
	}
}

func TestTwoRunsAtOnceGiveTheResultOfOne(t *testing.T) {
	t.Parallel()
	before := appliedWrappers(t)
	for name, args := range writingCommands {
		whole := writeFiles(t, before)
		run(t, nigari, whole, args...)
		for range 4 {
			dir, outcomes := writeFiles(t, before), make(chan string)
			for range 3 {
				go func() {
					cmd := exec.Command(nigari, args...)
					cmd.Dir, cmd.Env = dir, append([]string{"HOME=" + dir}, isolated...)
					said, _ := cmd.CombinedOutput()
					outcomes <- strings.Join(strings.Fields(string(said)), " ")
				}()
			}
			for range 3 {
				if said := <-outcomes; strings.Contains(said, "Error") && !strings.Contains(said, "changed while this command ran") {
					t.Errorf("%s: %s", name, said)
				}
			}
			if diff := cmp.Diff(filesIn(t, whole), filesIn(t, dir)); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
	}
}
