//go:build unix

package main

import "cmp"

// cacheRows compare a plan that finds its provider in the provider cache with stock's plan.
func cacheRows(nigari, stock string, vpc realModule) ([]row, error) {
	one, oneErr := vpc.calls(1, 0)
	wrapped, wrappedErr := vpc.calls(40, 2)
	direct, directErr := vpc.calls(40, 0)
	return []row{
		{"a second `plan` of one VPC call, with the provider cache", "stock", subject{nigari, withCache(one)}, subject{stock, one}},
		{
			"a second `plan` of 40 VPC calls through two wrappers, with the provider cache", "stock, direct calls",
			subject{nigari, withCache(wrapped)}, subject{stock, direct},
		},
	}, cmp.Or(oneErr, wrappedErr, directErr)
}

func withCache(w workload) workload {
	w.name, w.cached = w.name+"-cached", true
	return w
}

// cacheSettings switch the provider cache on, below a folder that must be outside the working directory.
// macOS finds the cache folder by HOME, and other systems by XDG_CACHE_HOME.
func cacheSettings(home string) []string {
	return []string{"NIGARI_PROVIDER_CACHE=1", "HOME=" + home, "XDG_CACHE_HOME=" + home}
}
