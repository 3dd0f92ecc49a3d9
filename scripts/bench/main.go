//go:build unix

// Command bench compares the CPU time and memory of bin/tofu and bin/tofu-stock,
// prints the table of docs/performance.md, and draws its chart.
package main

import (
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
	}
	if terraform, err := exec.LookPath("terraform"); err == nil {
		rows = append(rows,
			row{"`plan`, direct call, no flags, 100 instances", "Terraform", subject{nigari, direct}, subject{terraform, direct}},
			row{"`plan`, `inherits` wrapper, 100 instances", "Terraform, hand-written wrapper", subject{nigari, wrapped}, subject{terraform, hand}})
	}
	return rows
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
	flag.Parse()
	if err := run(&meter{max(*runs, 1), map[[2]string]cost{}}, *only); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(m *meter, only string) error {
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

	rows := slices.DeleteFunc(table(nigari, stock), func(r row) bool { return !filter.MatchString(r.title + " against " + r.against) })
	if len(rows) == 0 {
		return fmt.Errorf("no row matches %q. The rows are in docs/performance.md", only)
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
