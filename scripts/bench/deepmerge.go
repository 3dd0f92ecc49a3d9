//go:build unix

package main

import "fmt"

// deepMergeRows compare merges with those of a tenth of the size.
func deepMergeRows(nigari string) []row {
	tenfold := func(title string, w func(int) workload) row {
		return row{title, "Nigari at 2,000", subject{nigari, w(20_000)}, subject{nigari, w(2000)}}
	}
	return []row{
		tenfold("`plan`, `deepmerge` of two maps of 20,000 objects", func(size int) workload {
			return deepMerged("wide", size, `{ for n in local.all : n => { tags = { a = n } } }, { for n in local.all : n => { tags = { b = n } } }`)
		}),
		tenfold("`plan`, `deepmerge` of 20,000 arguments", func(size int) workload {
			return deepMerged("many", size, `[for n in local.all : { servers = { (n) = { size = n } } }]...`)
		}),
	}
}

// deepMerged calls deepmerge with arguments that read local.all, a list of so many numbers.
func deepMerged(name string, size int, arguments string) workload {
	return workload{name: fmt.Sprint("deepmerge-", name, size), command: "plan", files: func() map[string]string {
		return map[string]string{"main.tf": fmt.Sprintf(`terraform { experiments = [deepmerge_function] }
			locals { all = flatten([for i in range(%d) : range(i * 1000, i * 1000 + 1000)]) }
			output "size" { value = length(deepmerge(%s)) }
			`, size/1000, arguments)}
	}}
}
