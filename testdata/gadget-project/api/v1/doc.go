// Package v1 is the shop's API.
// +groupName=shop.example.com
package v1
