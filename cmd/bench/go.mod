module github.com/thicket/thicket/cmd/bench

go 1.26.0

require (
	github.com/google/pprof v0.0.0-20261118010117-084b33a85f63
	github.com/joeycumines/go-behaviortree v1.11.0
	github.com/magicsea/behavior3go v0.0.4
	github.com/thicket/thicket v0.0.0
	github.com/stretchr/testify v1.12.1
)

require (
	github.com/expr-lang/expr v1.18.1 // indirect
	github.com/joeycumines/go-bigbuff v1.21.0 // indirect
	github.com/mlange-42/arche v0.15.3 // indirect
	github.com/mlange-42/ark v0.8.3 // indirect
	github.com/tidwall/jsonc v0.3.3 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	go.yaml.in/yaml/v4 v4.0.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace github.com/thicket/thicket => ../..
