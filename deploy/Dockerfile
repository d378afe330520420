# From the repository's root: docker build -f deploy/Dockerfile -t counsel-lab .

FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
# Add the extras that the study needs, as in --build-arg EXTRAS="--extra voice".
ARG EXTRAS=""
RUN UV_PROJECT_ENVIRONMENT=/opt/counsel-lab uv sync --frozen --no-dev --no-editable --no-cache --compile-bytecode \
    --extra postgres $EXTRAS

FROM python:3.11-slim
# llama.cpp needs OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 1000 counsel-lab && install -d -o counsel-lab /study
COPY --from=build /opt/counsel-lab /opt/counsel-lab
ENV PATH=/opt/counsel-lab/bin:$PATH
USER counsel-lab
WORKDIR /study
EXPOSE 7860
# The first start downloads models.
HEALTHCHECK --start-period=15m --timeout=10s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 7860); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["counsel-lab"]
CMD ["serve", "/study", "--host", "0.0.0.0"]
