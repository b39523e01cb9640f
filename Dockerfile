FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

COPY requirements.lock /src/
RUN pip install --no-deps --requirement /src/requirements.lock

COPY . /src
RUN pip install --no-deps /src

RUN useradd --create-home --uid 10001 reviewchain
USER reviewchain
WORKDIR /home/reviewchain
COPY --chown=reviewchain examples examples

CMD ["celery", "--quiet", "-A", "reviewchain.worker.app", "worker"]
