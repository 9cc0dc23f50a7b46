package io.tidings.servers.app.console;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.security.enterprise.authentication.mechanism.http.BasicAuthenticationMechanismDefinition;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import java.util.Set;

/** Everybody's password is "secret", and everybody's one role is their name. */
@ApplicationScoped
@BasicAuthenticationMechanismDefinition(realmName = "depot")
public class Login implements IdentityStore {
    public CredentialValidationResult validate(UsernamePasswordCredential credential) {
        String name = credential.getCaller();
        return credential.compareTo(name, "secret")
                ? new CredentialValidationResult(name, Set.of(name))
                : CredentialValidationResult.INVALID_RESULT;
    }
}
