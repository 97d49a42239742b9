"""What games earn: the totals, streak days, stars and leaderboard rows that follow from them."""
