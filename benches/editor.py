"""Times the answers of `cons lsp` on a file of 200 lines, each just after an edit."""

import argparse
import json
import statistics
import subprocess
import time
from typing import Any

URI = "file:///chain.cons"
EDITS = 50


def chain() -> str:
    """Forty links, written out with parts, units and data, and so with all the work that reading can take."""
    lines = []
    for i in range(1, 41):
        above = f"bob{i - 1}" if i > 1 else "(0, 0)"
        lines += [
            f"param m{i} = {i} kg, l{i} = 2 m",
            f"particle bob{i}: mass m{i}, at (x{i}, y{i})",
            f"rod arm{i}: from {above}, to bob{i}, length l{i}",
            f"chart θ{i}: bob{i} = {above} + l{i} (sin θ{i}, -cos θ{i})",
            f"derive T{i} = tension(arm{i})" if i > 1 else "param m = 1 kg, g = 9.81 m/s^2; gravity g; derive m g",
        ]
    return "\n".join(lines) + "\n"


class Server:
    def __init__(self, command: str) -> None:
        self.process = subprocess.Popen([command, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method: str, parameters: object, is_request: bool = False) -> None:
        assert self.process.stdin
        message = {"jsonrpc": "2.0", "method": method, "params": parameters} | ({"id": 1} if is_request else {})
        body = json.dumps(message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return dict(json.loads(self.process.stdout.read(length)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cons", nargs="?", default="target/release/cons")
    server, text = Server(parser.parse_args().cons), chain()
    server.send("initialize", {"capabilities": {}}, is_request=True)
    server.receive()
    server.send("initialized", {})
    server.send(
        "textDocument/didOpen", {"textDocument": {"uri": URI, "languageId": "cons", "version": 0, "text": text}}
    )
    server.receive()
    cursor = {"textDocument": {"uri": URI}, "position": {"line": 199, "character": 8}, "newName": "F"}
    for request in (None, "completion", "hover", "definition", "rename"):
        times = []
        for version in range(1, EDITS + 1):
            change = {
                "textDocument": {"uri": URI, "version": version},
                "contentChanges": [{"text": f"{text}# {version}"}],
            }
            start = time.perf_counter()
            server.send("textDocument/didChange", change)
            if request:
                server.send(f"textDocument/{request}", cursor, is_request=True)
            arrivals = {}
            for _ in range(2 if request else 1):
                message = server.receive()
                assert message["result"] if "id" in message else not message["params"]["diagnostics"], message
                arrivals["id" in message] = time.perf_counter()
            times.append(1000 * (arrivals[request is not None] - start))
        print(f"{request or 'diagnostics':12} median {statistics.median(times):5.1f} ms, slowest {max(times):5.1f} ms")
    server.process.kill()


if __name__ == "__main__":
    main()
