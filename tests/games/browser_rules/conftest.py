import json
import shutil
import subprocess

import pytest

from tests.support.server import PROJECT
from tests.support.sites import missing

PROGRAM = """
import { readFileSync } from "node:fs";
import { deal } from "./offline/deal.js";
import { hint } from "./offline/hint.js";
import { explanation } from "./offline/messages.js";
import { isOpen, neighbours, outcome } from "./rules.js";

// All that the modules read of their page is the list of lessons.
globalThis.document = { getElementById: () => ({ textContent: "{}" }) };

let seed = 1;
const random = () => (seed = (seed * 48271) %% 2147483647) / 2147483647;
const results = [];
for (const item of JSON.parse(readFileSync(0))) results.push(await (%s)(item));
console.log(JSON.stringify(results));
"""


@pytest.fixture(scope="session")
def in_node(tmp_path_factory):
    """Map a JavaScript function over some items, with the browser's own modules in its scope."""
    if not shutil.which("node"):
        missing("Node.js was not found")
    # A copy, because Node.js takes a .js file for a module only beside a package.json.
    folder = tmp_path_factory.mktemp("modules")
    shutil.copytree(PROJECT / "games/static/games", folder, dirs_exist_ok=True)
    (folder / "package.json").write_text('{"type": "module"}')

    def run(function, items):
        (folder / "program.js").write_text(PROGRAM % function)
        command = ["node", folder / "program.js"]
        output = subprocess.check_output(command, input=json.dumps(items), text=True, timeout=120)
        return json.loads(output)

    return run
