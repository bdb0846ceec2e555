package dev.pluginhost.plugin.js;

import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.base.platform.Environment;
import dev.pluginhost.plugin.js.npm.PackageCache;
import dev.pluginhost.plugin.js.pool.BunFinder;
import dev.pluginhost.plugin.js.pool.BunWorkers;
import dev.pluginhost.plugin.js.pool.WorkerPool;
import jakarta.inject.Inject;
import java.util.concurrent.Executor;

/** What all JavaScript plugins of a host share. */
record JsServices(
    Environment environment,
    WorkerPool workers,
    BunWorkers bunWorkers,
    BunFinder bunFinder,
    FixedPorts ports,
    PackageCache packages,
    Scheduler scheduler,
    Executor executor) {
  @Inject
  JsServices {}
}
