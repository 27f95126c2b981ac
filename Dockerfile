# Debian rather than Alpine: the embedded database's folder lock is a prebuilt native module.
FROM node:26-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# Without scripts, since `prepare` would build before the sources are here.
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
# Off loopback, the server refuses to start until it is given TICKETQ_ADMIN_KEY.
ENV NODE_ENV=production TICKETQ_HOST=0.0.0.0 PORT=4000 TICKETQ_DATA_DIR=/data/ticketq
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/schema.graphql ./
COPY --from=build /app/migrations migrations
COPY --from=build /app/dist dist
RUN install -d -o node -g node /data
# `node`, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 4000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["node", "dist/cli/main.js"]
CMD ["serve"]
