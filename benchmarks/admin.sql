-- Adds moderation's rows to the site of pages.sql: one game in 100 was disqualified, one in 1,000
-- is held, and each has its case, a report and a line in the audit log.

UPDATE games_game SET standing = CASE WHEN random() < 0.09 THEN 'held' ELSE 'disqualified' END
WHERE status = 'won' AND random() < 0.0157;

INSERT INTO moderation_case (topic, subject_id, title, player_id, game_id, opened_at, closed_at,
    decision, appeal)
SELECT 'result', id, 'A game', player_id, id, ended_at,
    CASE WHEN standing <> 'held' THEN ended_at END, '', ''
FROM games_game WHERE standing <> 'counted';

INSERT INTO moderation_report (case_id, reporter_id, name, text, made_at)
SELECT id, 2, '', 'Too fast.', opened_at FROM moderation_case;

INSERT INTO moderation_auditrecord (at, act, moderator_name, player_id, player_name, player_key,
    game_id, subject, title, detail, reason)
SELECT opened_at, CASE WHEN closed_at IS NULL THEN 'hold' ELSE 'disqualify' END, 'Mona', player_id,
    'player' || player_id, 'player' || player_id, game_id, 'result:' || game_id, title, '', 'A bot.'
FROM moderation_case;
