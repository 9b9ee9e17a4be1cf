FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/perseus && /opt/perseus/bin/pip install --no-cache-dir /source

FROM python:3.12-slim
LABEL io.modelcontextprotocol.server.name="localhost/perseus"
# The mounted project belongs to another user, which git refuses unless told.
# /data is open to all so that `docker run --user` works with any id.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system safe.directory /workspace \
    && useradd --uid 1000 --create-home perseus \
    && install -d -o perseus /workspace \
    && install -d -m 1777 /data
COPY --from=build /opt/perseus /opt/perseus
ENV PATH=/opt/perseus/bin:$PATH PERSEUS_HOME=/data/perseus PERSEUS_WORKSPACE=/workspace
USER 1000
WORKDIR /workspace
ENTRYPOINT ["perseus"]
CMD ["mcp", "serve"]
