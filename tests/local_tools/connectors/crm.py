"""A small service, and its OpenAPI description."""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

ORDERS = [{"id": f"SO-{100 + n}", "status": "open" if n % 5 == 0 else "shipped", "quantity": n} for n in range(25)]
DESCRIPTION = """
openapi: 3.0.3
info: {title: Customer relations, version: "1"}
servers: [{url: "{root}/api", variables: {root: {default: ""}}}]
paths:
  /orders:
    get:
      operationId: listOrders
      summary: List orders
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: page, in: query, schema: {type: integer, default: 1}}
    post:
      operationId: createOrder
      summary: Create an order
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, description: The order's number, schema: {type: string}}]
    get: {operationId: getOrder, summary: Get an order}
    delete: {operationId: cancelOrder, summary: Cancel an order}
  /suppliers:
    get: {operationId: listSuppliers, summary: List suppliers}
components:
  schemas:
    Status: {type: string, enum: [open, shipped]}
    Order:
      allOf:
        - required: [quantity]
          properties: {id: {type: string, readOnly: true}, quantity: {type: integer}}
        - {properties: {replaces: {$ref: "#/components/schemas/Order"}}}
"""


def orders(request):
    if request.method != "GET":
        return 201, {"id": "SO-900", **request.body} if request.body else None
    if request.path == "/api/orders":
        found = [order for order in ORDERS if request.query.get("status") in (None, order["status"])]
        start = (int(request.query.get("page", 1)) - 1) * 10
        return 200, {"items": found[start : start + 10], "total": len(found)}
    order = next((order for order in ORDERS if request.path == f"/api/orders/{order['id']}"), None)
    return (200, order) if order else (404, {"detail": "Not found"})


class Service(ThreadingHTTPServer):
    """`respond(request)` gives a status, a body and perhaps headers."""

    def __init__(self, respond=orders):
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond, self.requests, self.stopped, self._open = respond, [], threading.Event(), []
        self.address = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def process_request(self, request, client):
        self._open.append(request)
        super().process_request(request, client)

    def handle_error(self, *_):
        """A client that has given up is part of the tests."""

    def hang(self, request=None):
        self.stopped.wait()

    def stop(self):
        if not self.stopped.is_set():
            self.shutdown()
            self.server_close()
            for connection in self._open:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            self.stopped.set()

    def __exit__(self, *_):
        self.stop()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(
            method=self.command,
            path=url.path,
            query=dict(parse_qsl(url.query)),
            headers=self.headers,
            body=json.loads(sent) if sent else None,
        )
        self.server.requests.append(request)
        status, body, *headers = self.server.respond(request)
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | (headers[0] if headers else {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass
