//go:build unix

// Command bench compares the CPU time and memory of bin/tofu and bin/tofu-stock,
// prints the table of docs/performance.md, and draws its chart.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// row compares Nigari on a workload with a reference.
type row struct {
	title, against    string
	nigari, reference subject
}

func table(nigari, stock string) []row {
	const line, plain = "node-${n} joins the cluster with the labels it was given\n", "a plain line of a script, with nothing to fill in\n"
	direct, wrapped, hand := modules("plan", 100), modules("plan", 100, inherits), modules("plan", 100, byHand)
	rows := []row{
		{"`plan`, `inherits` wrapper, 100 instances", "stock, hand-written wrapper", subject{nigari, wrapped}, subject{stock, hand}},
		{"`apply`, the same, 50 instances", "stock, hand-written wrapper", subject{nigari, modules("apply", 50, inherits)}, subject{stock, modules("apply", 50, byHand)}},
		{"`plan`, direct call, no flags, 100 instances", "stock", subject{nigari, direct}, subject{stock, direct}},
		{"`plan`, hand-written wrapper, 100 instances", "stock", subject{nigari, hand}, subject{stock, hand}},
		{"`plan`, `inherits` wrapper, 100 instances", "Nigari, direct call", subject{nigari, wrapped}, subject{nigari, direct}},
		{"`plan`, chain of five wrappers, 100 instances", "Nigari, direct call", subject{nigari, modules("plan", 100, inherits, inherits, inherits, inherits, inherits)}, subject{nigari, direct}},
		{"`plan`, `inherits` wrapper, 1,000 instances", "Nigari at 100", subject{nigari, modules("plan", 1000, inherits)}, subject{nigari, wrapped}},
		{"1,000 renders of a 10 KB template", "stock's `templatestring`", subject{nigari, renders("template", 1000, 10_000, line)}, subject{stock, renders("templatestring", 1000, 10_000, line)}},
		{"a 2 MB template of plain lines", "Nigari at 200 KB", subject{nigari, renders("template", 1, 2_000_000, plain)}, subject{nigari, renders("template", 1, 200_000, plain)}},
		{"2,000 variables with one-way rules, flag on", "stock", subject{nigari, rules(2000)}, subject{stock, rules(2000)}},
		expandRow(nigari),
	}
	rows = append(rows, idiomRows(nigari, stock)...)
	rows = append(rows, superRows(nigari)...)
	rows = append(rows, deepMergeRows(nigari)...)
	rows = append(rows, besideRows(nigari)...)
	if terraform, err := exec.LookPath("terraform"); err == nil {
		rows = append(rows,
			row{"`plan`, direct call, no flags, 100 instances", "Terraform", subject{nigari, direct}, subject{terraform, direct}},
			row{"`plan`, `inherits` wrapper, 100 instances", "Terraform, hand-written wrapper", subject{nigari, wrapped}, subject{terraform, hand}})
	}
	return rows
}

// rootRows are those of roots with many distinct calls, and of ten times the size.
func rootRows(nigari, stock string, vpc realModule) ([]row, error) {
	compare := func(title string, wrapped, direct workload) []row {
		rows := []row{
			{title, "stock, direct calls", subject{nigari, wrapped}, subject{stock, direct}},
			{title, "Nigari, direct calls", subject{nigari, wrapped}, subject{nigari, direct}},
		}
		if terraform, err := exec.LookPath("terraform"); err == nil {
			rows = append(rows, row{title, "Terraform, direct calls", subject{nigari, wrapped}, subject{terraform, direct}})
		}
		return rows
	}
	var rows []row
	if vpc.dir == "" || vpc.mirror == "" {
		fmt.Fprintln(os.Stderr, "Skipping the rows of the real VPC module, which need -vpc and -mirror.")
	} else {
		wrapped, err := vpc.calls(40, 2)
		direct, moreErr := vpc.calls(40, 0)
		cached, cacheErr := cacheRows(nigari, stock, vpc)
		if err := cmp.Or(err, moreErr, cacheErr); err != nil {
			return nil, err
		}
		rows = append(compare("`plan`, 40 calls of the VPC module through two wrappers", wrapped, direct), cached...)
	}
	rows = append(rows, compare("`plan`, 100 calls through three wrappers", calls(100, 3), calls(100, 0))...)
	rows = append(rows, row{"`plan`, `arguments`, 1,000 instances", "Nigari, written arguments", subject{nigari, fromObjects(1000, true)}, subject{nigari, fromObjects(1000, false)}})

	release, err := releaseRow(nigari, vpc)
	if err != nil {
		return nil, err
	}
	rows = append(rows, release)

	tenfold := func(title, small string, size int, w func(int) workload) {
		rows = append(rows, row{title, "Nigari at " + small, subject{nigari, w(size)}, subject{nigari, w(size / 10)}})
	}
	tenfold("`plan`, 300 calls through three wrappers", "30", 300, func(n int) workload { return calls(n, 3) })
	tenfold("`plan`, 30 calls through 30 wrappers", "3", 30, func(n int) workload { return calls(30, n) })
	tenfold("`plan`, 1,200 outputs of a base with `count`", "120", 1200, countedOutputs)
	tenfold("`plan`, 2,000 instances that each read a call of their own", "200", 2000, nestedCalls)
	tenfold("`plan`, a merged map of 10,000 objects", "1,000", 10_000, mergedMap)
	tenfold("`plan`, `at` over the disks of 10,000 node groups", "1,000", 10_000, placeDefaults)
	tenfold("`plan`, 1,000 rules that read one local", "100", 1000, sharedLocal)
	tenfold("`plan` with no change, 10,000 instances", "1,000", 10_000, unchanged)
	tenfold("`apply`, 10,000 instances", "1,000", 10_000, applied)
	return rows, nil
}

func describe(ratio float64) string {
	if ratio < 1 {
		return fmt.Sprintf("%.1f times faster", 1/ratio)
	}
	return fmt.Sprintf("%.2f times the cost", ratio)
}

func main() {
	runs := flag.Int("runs", 3, "how many runs to take the median of")
	only := flag.String("only", "", "measure only the rows that match this expression, and draw no chart")
	write := flag.String("write", "", "write the rows' configurations below this folder, to profile them, and measure nothing")
	var vpc realModule
	flag.StringVar(&vpc.dir, "vpc", "", "a folder that holds the AWS VPC module")
	flag.StringVar(&vpc.mirror, "mirror", "", "the absolute path of a filesystem mirror that holds the AWS provider")
	flag.Parse()
	if err := run(&meter{max(*runs, 1), map[[2]string][]cost{}}, *only, *write, vpc); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(m *meter, only, write string, vpc realModule) error {
	filter, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	// Both run from fresh copies. How much of a binary counts as resident depends on
	// how it came into the page cache: on Linux one just linked weighs 15 MB more.
	bin, err := os.MkdirTemp("", "nigari-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(bin) }()
	if err := os.CopyFS(bin, os.DirFS("bin")); err != nil {
		return err
	}
	nigari, stock := filepath.Join(bin, "tofu"), filepath.Join(bin, "tofu-stock")

	rows, err := rootRows(nigari, stock, vpc)
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(append(rows, table(nigari, stock)...), func(r row) bool { return !filter.MatchString(r.title + " against " + r.against) })
	if len(rows) == 0 {
		return fmt.Errorf("no row matches %q. The rows are in docs/performance.md", only)
	}
	if write != "" {
		return writeWorkloads(rows, write)
	}
	var subjects []subject
	for _, r := range rows {
		subjects = append(subjects, r.nigari, r.reference)
	}
	if err := m.sample(subjects); err != nil {
		return err
	}
	report := "| Workload | Against | CPU seconds | Result | Peak MB |\n|---|---|---|---|---|\n"
	for _, r := range rows {
		ours, err := m.measure(r.nigari)
		if err != nil {
			return err
		}
		theirs, err := m.measure(r.reference)
		if err != nil {
			return err
		}
		report += fmt.Sprintf("| %s | %s | %.2f / %.2f | %s | %.0f / %.0f |\n",
			r.title, r.against, ours.seconds, theirs.seconds, describe(ours.seconds/theirs.seconds), ours.megabytes, theirs.megabytes)
	}
	fmt.Print(report)
	if only != "" {
		return nil
	}
	return drawChart(m, nigari, stock)
}

func writeWorkloads(rows []row, dir string) error {
	for _, r := range rows {
		for _, s := range []subject{r.nigari, r.reference} {
			if err := s.write(filepath.Join(dir, s.name)); err != nil {
				return err
			}
		}
	}
	return nil
}
