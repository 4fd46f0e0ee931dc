FROM python:3.13-slim AS build
RUN python -m venv /opt/storysofar
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY storysofar storysofar
RUN /opt/storysofar/bin/pip install --no-cache-dir --constraint constraints.txt '.[chat]'
RUN /opt/storysofar/bin/storysofar save-encoder /opt/storysofar/encoder

FROM python:3.13-slim
COPY --from=build /opt/storysofar /opt/storysofar
RUN useradd --uid 10001 --create-home storysofar
USER 10001
WORKDIR /home/storysofar
ENV PATH=/opt/storysofar/bin:$PATH STORYSOFAR_EMBEDDINGS=/opt/storysofar/encoder
ENTRYPOINT ["storysofar"]
