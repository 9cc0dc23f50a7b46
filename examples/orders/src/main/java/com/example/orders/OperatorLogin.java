package com.example.orders;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.security.enterprise.authentication.mechanism.http.BasicAuthenticationMechanismDefinition;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import java.util.Set;

/** A login for the console, in place of a real directory of users. Nobody gets in unless the password is set. */
@ApplicationScoped
@BasicAuthenticationMechanismDefinition(realmName = "orders")
public class OperatorLogin implements IdentityStore {
    public CredentialValidationResult validate(UsernamePasswordCredential credential) {
        String password = System.getenv("ORDERS_OPERATOR_PASSWORD");
        return password != null && !password.isBlank() && credential.compareTo("operator", password)
                ? new CredentialValidationResult("operator", Set.of("operator"))
                : CredentialValidationResult.INVALID_RESULT;
    }
}
