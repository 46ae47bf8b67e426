"""A sink on the CloudEvents SDK. It prints its port, and then each event as a line of JSON."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from cloudevents.http import from_http


class Sink(BaseHTTPRequestHandler):
    def do_POST(self):
        event = from_http(dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
        print(json.dumps({**event.get_attributes(), "data": event.data}), flush=True)
        self.send_response(202)
        self.end_headers()


server = HTTPServer((sys.argv[1], 0), Sink)
print(server.server_port, flush=True)
server.serve_forever()
