"""Swagger UI, from files on this machine."""

from fastapi import FastAPI, Request
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles


def add_swagger(app: FastAPI) -> None:
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))

    @app.get("/docs", include_in_schema=False)
    async def swagger(request: Request) -> HTMLResponse:
        base = request.scope["root_path"]
        page = get_swagger_ui_html(
            openapi_url=f"{base}{app.openapi_url}",
            title=f"{app.title} - Swagger UI",
            swagger_js_url=f"{base}/swagger/swagger-ui-bundle.js",
            swagger_css_url=f"{base}/swagger/swagger-ui.css",
            swagger_favicon_url=f"{base}/static/icon.svg",
        )
        keeping_the_server_up = f'<script type="module" src="{base}/static/stream.js"></script></head>'
        return HTMLResponse(bytes(page.body).decode().replace("</head>", keeping_the_server_up))
