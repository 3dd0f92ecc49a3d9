package contents

import "testing"

func TestConstraints(t *testing.T) {
	for _, c := range []struct {
		before, after string
		fewer, more   bool
	}{
		{"", ">= 1.0", true, false},
		{">= 5.0", ">= 5.0.0", false, false},
		{">= 5.0", "> 5.0", true, false},
		{">= 5.0", "~> 5.0", true, false},
		{"~> 5.1", ">= 5.1, < 6.0", false, false},
		{"~> 5.1", "~> 5.1.0", true, false},
		{"~> 5.0", "~> 6.0", true, true},
		{">= 5.0", ">= 5.0, != 5.3.1", true, false},
		{"5.2.0", ">= 5.2.0", false, true},
		{"< 6.0", "<= 5.9", true, false},
	} {
		if fewer, more := allowsMore(c.before, c.after), allowsMore(c.after, c.before); fewer != c.fewer || more != c.more {
			t.Errorf("from %q to %q: fewer versions %t, more versions %t", c.before, c.after, fewer, more)
		}
	}
	if got := simplest(combine(">=4.0,~> 5.1", ">= 5.2, ~>5.1")); got != ">= 5.2, ~> 5.1" {
		t.Errorf("the constraints together are %q", got)
	}
}

func TestSourcesLoseTheirCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"git::https://user:hunter2@host.test/a.git//sub?ref=v1": "git::https://host.test/a.git//sub?ref=v1",
		"git::ssh://git@host.test/a.git?sshkey=hunter2&ref=v1":  "git::ssh://host.test/a.git?ref=v1",
		"https://host.test/a.zip?token=hunter2":                 "https://host.test/a.zip",
		"../a&b":                                                "../a&b",
		"registry.test/acme/a/any":                              "registry.test/acme/a/any",
	} {
		if got := withoutCredentials(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestNamesThatLookSecret(t *testing.T) {
	for name, want := range map[string]bool{
		"master_password": true, "password_wo": true, "clientSecret": true, "pw": true, "private_key_pem": true,
		"http_tokens": false, "secret_id": false, "key": false, "bypass": false, "": false,
	} {
		if looksSecret(name) != want {
			t.Errorf("%q: want %t", name, want)
		}
	}
}
