FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_PROJECT_ENVIRONMENT=/opt/troth UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_NO_MANAGED_PYTHON=1
WORKDIR /source
# The libraries first, as they change less often.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --home-dir /var/lib/troth --shell /usr/sbin/nologin troth \
    && install --directory --owner troth --group troth --mode 700 /var/lib/troth
COPY --from=build /opt/troth /opt/troth
# It listens on all of the container's addresses. Publish the port on the host's loopback only.
ENV PATH=/opt/troth/bin:$PATH HOME=/var/lib/troth TROTH_WEB_HOST=0.0.0.0 TROTH_WEB_PORT=8737
USER 10001:10001
WORKDIR /var/lib/troth
VOLUME /var/lib/troth
EXPOSE 8737
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-I", "-c", "import http.client, os, sys; web = http.client.HTTPConnection('127.0.0.1', os.environ['TROTH_WEB_PORT']); web.request('GET', '/healthz'); answer = web.getresponse(); print(answer.read().decode()); sys.exit(answer.status != 200)"]
ENTRYPOINT ["troth"]
CMD ["serve"]
