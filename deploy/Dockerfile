# From the project's root: docker build -f deploy/Dockerfile -t beaconfield .
FROM python:3.11-slim AS build
RUN python -m venv /opt/beaconfield
COPY requirements/run.txt /tmp/run.txt
RUN /opt/beaconfield/bin/pip install --no-cache-dir --no-deps -r /tmp/run.txt
COPY . /source
RUN /opt/beaconfield/bin/pip install --no-cache-dir --no-deps /source

FROM python:3.11-slim
RUN useradd --system --user-group beaconfield && install -d -m 700 -o beaconfield /data
COPY --from=build /opt/beaconfield /opt/beaconfield
ENV PATH=/opt/beaconfield/bin:$PATH BEACONFIELD_DATA=/data
USER beaconfield
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["python", "-c", \
    "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["beaconfield"]
CMD ["--host", "0.0.0.0"]
