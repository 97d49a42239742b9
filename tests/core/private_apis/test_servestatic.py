from asgiref.testing import ApplicationCommunicator

from core.private_apis.servestatic_files import SmallFiles


async def test_a_file_is_served_from_servestatics_table_with_its_headers(tmp_path):
    (tmp_path / "board.js").write_text("export {};")
    server = SmallFiles(None, root=tmp_path, prefix="/static/")

    async def get(*headers):
        scope = {"type": "http", "method": "GET", "path": "/static/board.js", "headers": headers}
        request = ApplicationCommunicator(server, scope)
        return await request.receive_output(30) | await request.receive_output(30)

    whole = await get()
    assert (whole["status"], whole["body"]) == (200, b"export {};")
    assert (await get((b"if-none-match", dict(whole["headers"])[b"ETag"])))["status"] == 304
