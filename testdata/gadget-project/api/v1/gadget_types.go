package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/gadget/pkg/shared"
)

// +kubebuilder:object:root=true
// +operator-sdk:csv:customresourcedefinitions:displayName="Shop Gadget",resources={{Service,v1},{Deployment,apps/v1}}

// Gadget is something to sell.
// It has parts.
type Gadget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   GadgetSpec   `json:"spec,omitempty"`
	Status GadgetStatus `json:"status,omitempty"`
}

type GadgetSpec struct {
	common.Placement `json:",inline"`

	// How many to keep in stock.
	// TODO: allow zero.
	// +optional
	// +operator-sdk:csv:customresourcedefinitions:type=spec,order=1,xDescriptors={"urn:alm:descriptor:com.tectonic.ui:podCount"}
	StockCount *int32 `json:"stock,omitempty"` // Not part of any description.

	// +operator-sdk:csv:customresourcedefinitions:type=spec
	Parts []Part `json:"parts,omitempty"`

	Spares map[string]*Part `json:"spares,omitempty"`

	Resources corev1.ResourceRequirements `json:"resources,omitempty"`

	// +operator-sdk:csv:customresourcedefinitions:type=spec
	Cache string `json:"-"`
}

type (
	Part struct {
		// The part's number.
		//+operator-sdk:csv:customresourcedefinitions:type=spec,displayName=Number
		ID string `json:"id"`

		Inner []Part `json:"inner,omitempty"`
	}

	GadgetStatus struct {
		// Whether it is on sale.
		// +operator-sdk:csv:customresourcedefinitions:type=status
		Ready bool `json:"ready"`
	}
)
