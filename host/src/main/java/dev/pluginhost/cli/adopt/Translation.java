package dev.pluginhost.cli.adopt;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/**
 * What the host needs to run a server as its agent did.
 *
 * @param entry in OpenCode's shape
 * @param onlyTools the tools that the agent offered, if it did not offer all
 * @param hiddenTools those that it kept from the model
 * @param preapproved whether the agent ran some of its tools without asking
 */
public record Translation(
    ObjectNode entry,
    Optional<List<String>> onlyTools,
    List<String> hiddenTools,
    boolean preapproved) {}
