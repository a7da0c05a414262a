# The workbench's web application. The root Makefile includes this file.
# Building needs Node 20.19 or later, e2e also needs chromium on PATH, and e2e-firefox needs firefox.

WEB := workbench/web
WEB_ASSETS := workbench/internal/server/assets
WEB_MODULES := $(WEB)/node_modules/.package-lock.json

.PHONY: web web-check e2e e2e-firefox

$(WEB_MODULES): $(WEB)/package-lock.json
	cd $(WEB) && npm ci

web: $(WEB_MODULES)
	cd $(WEB) && npm run build

web-check: $(WEB_MODULES)
	cd $(WEB) && npm run lint && npm run typecheck
	cd $(WEB) && npm run build -- --logLevel warn --outDir node_modules/.fresh-assets
	@diff -rq $(WEB)/node_modules/.fresh-assets $(WEB_ASSETS) || { echo "The built assets are stale: run make web."; exit 1; }

e2e: $(WEB_MODULES)
	cd $(WEB) && npm run e2e -- --project chromium

e2e-firefox: $(WEB_MODULES)
	cd $(WEB) && npm run e2e -- --project firefox
