FROM python:3.11-slim

# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

# PyPI's torch brings several GB of CUDA libraries, which only the NVIDIA profile wants.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt /tmp/
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" -c /tmp/constraints.txt torch

COPY . /src
RUN pip install --no-cache-dir -c /tmp/constraints.txt "/src[s3]"

RUN useradd --create-home --uid 1000 matchdesk && install -d -m 700 -o matchdesk /data /models
USER matchdesk
WORKDIR /data
ENV MATCHDESK_DATA_DIR=/data HF_HOME=/models NUMBA_CACHE_DIR=/models/numba PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["matchdesk", "serve", "--host", "0.0.0.0"]
