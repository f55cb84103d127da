organization: community-operators
