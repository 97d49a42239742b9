-- A site of {players} players with 20 finished games each. Every one of them played today's Easy
-- Daily and has an all-time best, so every leaderboard grows with the site.

SELECT setseed(0.5);

INSERT INTO accounts_user (id, password, is_superuser, username, name_key, name_skeleton, email,
    is_staff, is_active, date_joined, private, is_bot, suspension_reason, recovery_digest)
SELECT n, '!', false, 'player' || n, 'player' || n, 'player' || n, '',
    false, true, now() - n % 30 * interval '1 day', false, false, '', ''
FROM generate_series(1, {players}) n;

INSERT INTO accounts_player (id, user_id, preferences, last_seen)
SELECT id, id, jsonb_build_object(), now() FROM accounts_user;

INSERT INTO games_dailyboard (id, date, level, layout, voided)
SELECT n, current_date - n + 1, 'easy', '', false FROM generate_series(1, 4) n;

-- Player 1, whose pages are timed, also has a long history: 2,000 games at any size of site.
-- The games go in by date, as on a real site, so one player's lie scattered over the table.
INSERT INTO games_game (id, player_id, mode, slot, level, style, width, height, mines, layout,
    three_bv, practice, signed_in, daily_id, attempt, platform, started_at, seen_at, status,
    standing, ended_at, time_ms, ranked_ms, hints, clicks, solved_three_bv, no_flags,
    packed_log)
SELECT gen_random_uuid(), player, mode, mode, level, style, 9, 9, 10, '\x0102030405060708090a0b',
    20, false, true, CASE WHEN n <= 4 THEN n END, (n <= 4)::int, CASE WHEN n = 5 THEN 1 END, at, at,
    CASE WHEN player = 1 AND n <= 8 OR random() < 0.7 THEN 'won' ELSE 'lost' END,
    'counted', at + ms * interval '1 ms', ms, ms, 0,
    CASE WHEN player = 1 THEN 50 ELSE 15 + random() * 40 END, 20, random() < 0.5,
    convert_to(repeat('move', 50), 'UTF8')
FROM (
    SELECT player, n,
        CASE WHEN n <= 4 THEN 'daily' WHEN n = 5 THEN 'expedition' ELSE 'classic' END AS mode,
        CASE WHEN n <= 4 THEN 'easy' WHEN n = 5 THEN 'custom'
            ELSE (ARRAY['easy', 'medium', 'hard'])[n % 3 + 1] END AS level,
        CASE WHEN n <= 5 THEN 'no-guess' ELSE 'classic' END AS style,
        current_date - (n - 1) % 30 + random() * interval '1 hour' AS at,
        CASE WHEN player = 1 THEN 70000 + random() * 9000
            ELSE 5000 * exp(random() + random() + random()) END::int AS ms
    FROM generate_series(1, {players}) player,
        generate_series(1, CASE WHEN player = 1 THEN 2000 ELSE 20 END) n
) games
ORDER BY at;

INSERT INTO stats_totals (player_id, mode, level, style, started, won, won_ms, streak, best_streak)
SELECT player_id, mode, level, style, count(*), count(*) FILTER (WHERE status = 'won'),
    coalesce(sum(time_ms) FILTER (WHERE status = 'won'), 0), 0, 1
FROM games_game WHERE mode <> 'expedition' GROUP BY 1, 2, 3, 4;

INSERT INTO stats_streakday (player_id, day, game_id, won_at)
SELECT player_id, started_at::date, id, ended_at FROM games_game
WHERE mode = 'daily' AND status = 'won';

INSERT INTO stats_platform (player_id, number, star, best_ms, game_id, ranked_game_id, ranked_at)
SELECT player_id, platform, true, time_ms, id, id, ended_at FROM games_game
WHERE mode = 'expedition' AND status = 'won';

INSERT INTO stats_placing (player_id, board, score, achieved_at, game_id, detail)
SELECT player_id, 'daily.easy.' || started_at::date,
    CASE WHEN status = 'won' THEN ranked_ms ELSE {unranked} END, ended_at, id,
    jsonb_strip_nulls(jsonb_build_object('outcome', nullif(status, 'won')))
FROM games_game WHERE mode = 'daily';

INSERT INTO stats_placing (player_id, board, score, achieved_at, game_id, detail)
SELECT DISTINCT ON (player_id, board) player_id, board, ranked_ms, ended_at, id, jsonb_build_object()
FROM games_game, LATERAL (
    SELECT 'times.' || level || '.classic.' || period AS board FROM unnest(ARRAY[
        'all',
        'month.' || date_trunc('month', started_at)::date,
        'week.' || date_trunc('week', started_at)::date,
        'today.' || started_at::date
    ]) period
) boards
WHERE mode = 'classic' AND status = 'won'
ORDER BY player_id, board, ranked_ms;

INSERT INTO stats_placing (player_id, board, score, achieved_at, game_id, detail)
SELECT DISTINCT ON (player_id, board) player_id, board, score, ended_at, id, jsonb_build_object()
FROM games_game, LATERAL (VALUES
    ('times.' || level || '.classic.all.nf', ranked_ms, no_flags),
    ('speed.' || level || '.classic.all', ranked_ms * 1000000 / three_bv, true),
    ('efficiency.' || level || '.classic.all', clicks * 1000000 / three_bv, true)
) boards (board, score, enters)
WHERE mode = 'classic' AND status = 'won' AND enters
ORDER BY player_id, board, score;

-- A count of wins stands for both. Player 1's own are worked out afterwards.
INSERT INTO stats_placing (player_id, board, score, achieved_at, game_id, detail)
SELECT DISTINCT ON (player_id, level, kind) player_id, kind || '.' || level || '.classic',
    -count(*) OVER (PARTITION BY player_id, level, kind), ended_at, id, jsonb_build_object()
FROM games_game, unnest(ARRAY['win-streaks', 'mastery']) kind
WHERE mode = 'classic' AND status = 'won'
ORDER BY player_id, level, kind, ended_at DESC;

-- Nearly everybody ties on these two, which is the hardest case for finding a position.
INSERT INTO stats_placing (player_id, board, score, achieved_at, game_id, detail)
SELECT player_id, 'stars', -1, ranked_at, game_id, jsonb_build_object() FROM stats_platform;

INSERT INTO stats_placing (player_id, board, score, achieved_at, game_id, detail)
SELECT DISTINCT ON (player_id) player_id, 'streaks', -count(*) OVER (PARTITION BY player_id),
    won_at, game_id, jsonb_build_object('first', day, 'last', day)
FROM stats_streakday ORDER BY player_id, day DESC;

INSERT INTO stats_follow (follower_id, followed_id) SELECT 1, n FROM generate_series(2, 101) n;
