FROM python:3.12-slim AS memwalk
RUN useradd --create-home --uid 1000 memwalk && install -d -o memwalk -m 700 /data
COPY . /source
RUN pip install --no-cache-dir '/source[postgres]' && rm -r /source
USER memwalk
ENV XDG_DATA_HOME=/data
VOLUME /data
EXPOSE 8765
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8765/health')"]
ENTRYPOINT ["memwalk"]
CMD ["serve", "--host", "0.0.0.0"]

FROM python:3.10-slim AS rasa
RUN useradd --create-home --uid 1000 rasa && pip install --no-cache-dir rasa==3.6.21
COPY actions /project/actions
COPY data/rasa /project/data/rasa
USER rasa
WORKDIR /project
EXPOSE 5005
CMD ["python", "-m", "actions", "--host", "0.0.0.0", "--memwalk", "http://memwalk:8765"]

# The last stage is the one that a plain build makes.
FROM memwalk
