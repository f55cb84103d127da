// A small operator for the tests on a real cluster. It serves a validating webhook and a conversion
// webhook for Gadgets, and lists them with its own account. It needs only Go's standard library.
package main

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"flag"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

const (
	accountFolder     = "/var/run/secrets/kubernetes.io/serviceaccount/"
	certificateFolder = "/tmp/k8s-webhook-server/serving-certs/"
)

var (
	group            = flag.String("group", "", "the API group of Gadgets")
	port             = flag.String("port", "9443", "the webhooks' port")
	breaksConversion = flag.Bool("break-conversion", false, "fail every conversion")
	complaint        = flag.String("exit-with", "", "print this, and exit")
	recovers         = flag.Bool("recover", false, "exit only on the first start, which a file in /state records")
	delay            = flag.Duration("delay", 0, "how long to wait before listening")
)

type object = map[string]any

type review struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Request    struct {
		UID               string
		Object            object
		Objects           []object
		DesiredAPIVersion string
	}
}

func main() {
	flag.Parse()
	if *complaint != "" && !(*recovers && os.Mkdir("/state/started", 0o700) != nil) {
		log.Fatal(*complaint)
	}
	go listGadgets()
	time.Sleep(*delay)

	http.HandleFunc("/healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("/validate", answerWith(validate))
	http.HandleFunc("/convert", answerWith(convert))
	// OLM renews the certificate while the pod runs, so each connection reads it again.
	certificate := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(certificateFolder+"tls.crt", certificateFolder+"tls.key")
		return &pair, err
	}
	server := http.Server{Addr: ":" + *port, TLSConfig: &tls.Config{GetCertificate: certificate}}
	log.Fatal(server.ListenAndServeTLS("", ""))
}

func answerWith(decide func(review) object) http.HandlerFunc {
	return func(writer http.ResponseWriter, request *http.Request) {
		var asked review
		if err := json.NewDecoder(request.Body).Decode(&asked); err != nil {
			http.Error(writer, err.Error(), http.StatusBadRequest)
			return
		}
		response := decide(asked)
		response["uid"] = asked.Request.UID
		writer.Header().Set("Content-Type", "application/json")
		json.NewEncoder(writer).Encode(object{"apiVersion": asked.APIVersion, "kind": asked.Kind, "response": response})
	}
}

func validate(asked review) object {
	spec, _ := asked.Request.Object["spec"].(object)
	if size, _ := spec["size"].(float64); size > 9 {
		return object{"allowed": false, "status": object{"message": "a Gadget's size is at most 9"}}
	}
	return object{"allowed": true}
}

// Version v2 calls `count` what v1 calls `size`.
func convert(asked review) object {
	if *breaksConversion {
		return object{"result": object{"status": "Failure", "message": "no conversion is registered"}}
	}
	from, to := "count", "size"
	if strings.HasSuffix(asked.Request.DesiredAPIVersion, "/v2") {
		from, to = to, from
	}
	for _, gadget := range asked.Request.Objects {
		gadget["apiVersion"] = asked.Request.DesiredAPIVersion
		if spec, _ := gadget["spec"].(object); spec[from] != nil {
			spec[to] = spec[from]
			delete(spec, from)
		}
	}
	return object{"result": object{"status": "Success"}, "convertedObjects": asked.Request.Objects}
}

func listGadgets() {
	authority, _ := os.ReadFile(accountFolder + "ca.crt")
	token, _ := os.ReadFile(accountFolder + "token")
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	server := "https://" + os.Getenv("KUBERNETES_SERVICE_HOST") + ":" + os.Getenv("KUBERNETES_SERVICE_PORT")

	for ; ; time.Sleep(5 * time.Second) {
		request, _ := http.NewRequest("GET", server+"/apis/"+*group+"/v1/gadgets", nil)
		request.Header.Set("Authorization", "Bearer "+string(token))
		reply, err := client.Do(request)
		if err != nil {
			log.Print("cannot list Gadgets: ", err)
			continue
		}
		body, _ := io.ReadAll(reply.Body)
		reply.Body.Close()
		if reply.StatusCode != http.StatusOK {
			log.Print("cannot list Gadgets: ", string(body))
		}
	}
}
