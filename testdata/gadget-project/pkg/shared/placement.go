package common

type Placement struct {
	Zone Zone `json:"zone"`
}

type Zone struct {
	/* Where it is sold. */
	// +operator-sdk:csv:customresourcedefinitions:type=spec
	Region string `json:"region"`
}
