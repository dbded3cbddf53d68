package library

// Tested gives, for each modelled package, the newest release that its adapter was tested against.
// For the standard library's flag it is a release of Go. docs/libraries.md lists them all.
var Tested = map[string]string{
	Flag:       "v1.27",
	Pflag:      "v1.1.0",
	Cobra:      "v1.10.2",
	Viper:      "v1.21.0",
	UrfaveV2:   "v2.27.7",
	UrfaveV3:   "v3.17.1",
	Kong:       "v1.17.0",
	GoSDK:      "v1.9.1",
	MCPGo:      "v1.10.0",
	JSONSchema: "v0.4.4",
	Invopop:    "v0.14.0",
}
