"""The guest cookie, and keeping a site's cookies apart from those of others on its host."""
