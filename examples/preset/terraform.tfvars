name  = "shop"
pools = { web = {}, db = { spot = false } }
