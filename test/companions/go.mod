module github.com/thicket/thicket/test/companions

go 1.26.0

require (
	github.com/mlange-42/arche v0.15.3
	github.com/mlange-42/arche-model v0.10.0
	github.com/mlange-42/arche-serde v0.2.1
	github.com/mlange-42/ark v0.8.3
	github.com/mlange-42/ark-serde v0.3.2
	github.com/thicket/thicket v0.0.0
	github.com/stretchr/testify v1.12.1
)

require (
	github.com/expr-lang/expr v1.18.1 // indirect
	github.com/goccy/go-json v0.10.6 // indirect
	github.com/tidwall/jsonc v0.3.3 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	go.yaml.in/yaml/v4 v4.0.0 // indirect
	golang.org/x/exp v0.0.0-20230418202329-0354be287a23 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace github.com/thicket/thicket => ../..
