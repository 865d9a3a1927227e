# The headless Skep. From the repository's root:
#   docker build -f build/Dockerfile --build-arg VERSION="$(sh build/version.sh)" -t skep .

FROM --platform=$BUILDPLATFORM node:22-bookworm-slim AS frontend
WORKDIR /src/frontend
COPY frontend/package.json frontend/package-lock.json frontend/.npmrc ./
RUN npm ci --no-audit --no-fund
COPY frontend .
RUN npm run build

FROM golang:1.26-bookworm AS program
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=frontend /src/frontend/dist frontend/dist
ARG VERSION
RUN go build -trimpath -tags libsecp256k1 -o /skep \
    -ldflags "-s -w -X github.com/skep-relay/skep/app/version.stamped=$VERSION" .

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10000 --user-group --no-create-home --home-dir /data skep \
    && install -d -m 700 -o skep -g skep /data /git
COPY --from=program /skep /usr/local/bin/skep
USER 10000:10000
ENV SKEP_DATA=/data SKEP_LISTEN=:3000 SKEP_KEY_STORE=file
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=60s CMD ["curl", "-fsS", "http://localhost:3000/_readiness"]
ENTRYPOINT ["skep"]
CMD ["serve"]
