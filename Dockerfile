# docker build --tag berth:0.1.0 .
FROM debian:12-slim AS build
WORKDIR /berth
COPY . .
RUN scripts/package

FROM debian:12-slim
COPY --from=build /berth/build/berth_*.deb /tmp/
# A static pod starts berth as kube-scheduler.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ca-certificates /tmp/berth_*.deb \
    && rm -rf /tmp/berth_*.deb /var/lib/apt/lists/* \
    && ln -s berth /usr/bin/kube-scheduler
# A number, so that a kubelet can check runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["berth"]
