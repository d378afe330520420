# A study on PostgreSQL, behind nginx. Its settings go in .env, beside this file: see docs/deployment.md.
name: counsel-lab

services:
  app:
    build: {context: .., dockerfile: deploy/Dockerfile}
    env_file: .env
    volumes:
      - ${STUDY:?Set it to the study's folder}:/study
      - models:/home/counsel-lab
    depends_on:
      database: {condition: service_healthy}
    init: true
    stop_grace_period: 90s
    ulimits: {nofile: 65536, core: 0}
    restart: unless-stopped

  database:
    image: postgres:17
    # An error's detail can quote a row.
    command: [postgres, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: study
      POSTGRES_PASSWORD: ${PGPASSWORD:?Set it to a long random password}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, study]
      interval: 5s
      start_period: 1m
    restart: unless-stopped

  proxy:
    image: nginx:stable
    # nginx reads a renewed certificate only when it reloads.
    command:
      - sh
      - -c
      - >-
        sed -e 's/127.0.0.1:7860/app:7860/' -e 's/study.example.org/${DOMAIN:?Set it to the host in public_url}/g'
        /site.conf > /etc/nginx/conf.d/default.conf
        && sed -i 's/worker_connections.*/worker_connections 8192;/' /etc/nginx/nginx.conf
        && { while sleep 6h; do nginx -s reload; done & }
        && exec nginx -g 'daemon off;'
    ports: ["80:80", "443:443"]
    volumes:
      - ./nginx.conf:/site.conf:ro
      - /etc/letsencrypt:/etc/letsencrypt:ro
      - /var/www/certbot:/var/www/certbot:ro
    depends_on:
      app: {condition: service_started, restart: true}
    ulimits: {nofile: 65536}
    restart: unless-stopped

  # The proxy has port 80, so this renews through it, however the certificate was first got.
  certbot:
    image: certbot/certbot
    entrypoint: [sh, -c]
    command:
      - >-
        while sleep 1m;
        do certbot renew --cert-name ${DOMAIN} --webroot --webroot-path /var/www/certbot; sleep 12h;
        done
    volumes:
      - /etc/letsencrypt:/etc/letsencrypt
      - /var/www/certbot:/var/www/certbot
    depends_on: [proxy]
    init: true
    restart: unless-stopped

volumes:
  database:
  models:
