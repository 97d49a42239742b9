from django.urls import include, path

from replays.views import imports, practice, replay

of_a_game = [
    path("", replay.replay, name="replay"),
    path("odds/<int:upto>/", replay.odds, name="replay-odds"),
    path("proof/<int:upto>/", replay.proof, name="replay-proof"),
    path("replay.evf", replay.download, {"extension": "evf"}, name="replay-evf"),
    path("board.mbf", replay.download, {"extension": "mbf"}, name="board-mbf"),
    path("board.txt", replay.download, {"extension": "txt"}, name="board-text"),
    path("try/", practice.try_from, name="try-from"),
    path("share/", practice.share, name="share-board"),
]

urlpatterns = [
    path("games/import/", imports.import_replays, name="import-replays"),
    path("games/import/<uuid:game_id>/delete/", imports.delete_import, name="delete-import"),
    path("games/<uuid:game_id>/", include(of_a_game)),
    path("practice/<uuid:game_id>/", practice.practice_game, name="practice-game"),
    path("boards/import/", practice.import_board, name="import-board"),
    path("boards/<uuid:link_id>/", practice.linked_board, name="linked-board"),
    path("boards/<uuid:link_id>/remove/", practice.remove_link, name="remove-link"),
]
