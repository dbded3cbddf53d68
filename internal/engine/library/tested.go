package library

// Tested gives, for each modelled package, the newest release that its adapter was tested against.
// For the standard library's flag it is a release of Go. docs/libraries.md lists them all.
var Tested = map[string]string{
	Flag:       "v1.27",
	Pflag:      "v1.1.0",
	Cobra:      "v1.10.2",
	Viper:      "v1.21.0",
	UrfaveV1:   "v1.22.17",
	UrfaveV2:   "v2.27.7",
	UrfaveV3:   "v3.17.1",
	Kong:       "v1.17.0",
	Kingpin:    "v2.4.0",
	GoFlags:    "v1.6.1",
	FFV3:       "v3.4.0",
	FFV4:       "v4.0.0-alpha.4",
	HashiCorp:  "v1.1.7",
	MCPGolang:  "v0.7.0",
	GoSDK:      "v1.9.1",
	MCPGo:      "v1.10.0",
	JSONSchema: "v0.4.4",
	Invopop:    "v0.14.0",
}
