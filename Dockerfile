FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates python3 python3-venv tini \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/sluice
# The package, with the versions of its dependencies that it was tested with.
COPY --from=build /tmp/sluice-*.tgz /source/package-lock.json ./
RUN tar xzf sluice-*.tgz --strip-components=1 && rm sluice-*.tgz \
    && npm ci --omit=dev && npm cache clean --force \
    && ln -s /opt/sluice/bin/sluice.js /usr/local/bin/sluice \
    && install -d -o node -m 700 /data
USER node
ENV HOST=0.0.0.0 DATA_DIR=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch('http://127.0.0.1:3000/health').then((r) => process.exit(r.ok ? 0 : 1))"]
# tini collects what functions leave running.
ENTRYPOINT ["tini", "--", "sluice"]
