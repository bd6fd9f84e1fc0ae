FROM python:3.11-slim AS build
RUN python -m venv /opt/jedi-tracker
ENV PATH=/opt/jedi-tracker/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements/run.txt requirements/
RUN pip install --require-hashes -r requirements/run.txt
COPY . .
RUN pip install --no-deps .

FROM python:3.11-slim
# docker-compose.yml hands the database's password to this user, and the backup folder to this group, by number.
RUN groupadd --gid 10001 jedi && useradd --uid 10001 --gid jedi --create-home jedi \
    && install -d -o jedi -g jedi -m 700 /data /backups
COPY --from=build /opt/jedi-tracker /opt/jedi-tracker
ENV PATH=/opt/jedi-tracker/bin:$PATH JEDI_DATA_DIR=/data JEDI_BACKUP_DIR=/backups
USER 10001
WORKDIR /data
VOLUME ["/data", "/backups"]
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=15s --start-period=2m \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["jedi-tracker"]
CMD ["serve", "--host=0.0.0.0", "--port=8000"]
