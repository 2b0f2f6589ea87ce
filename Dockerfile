# BUILDER names any image that has a static binary at /out/hcp-identity. By default it is compiled here.
ARG BUILDER=compile

FROM rust:1.95 AS compile
WORKDIR /source
COPY Cargo.toml Cargo.lock ./
COPY benches benches
COPY src src
COPY packaging packaging
RUN packaging/build-static /out image

FROM ${BUILDER} AS built

FROM scratch
ARG VERSION=unreleased
ARG REVISION=unknown
ARG SOURCE=unknown
LABEL org.opencontainers.image.title="hcp-identity" \
      org.opencontainers.image.description="A KRM function for the Azure identities of HyperShift hosted clusters" \
      org.opencontainers.image.licenses="Apache-2.0" \
      org.opencontainers.image.version="${VERSION}" \
      org.opencontainers.image.revision="${REVISION}" \
      org.opencontainers.image.source="${SOURCE}"
# kustomize and kpt ask for the user `nobody` by name.
COPY packaging/passwd /etc/passwd
COPY LICENSE /LICENSE
COPY --from=built /out/hcp-identity /hcp-identity
USER 65534:65534
ENTRYPOINT ["/hcp-identity"]
