package dev.pluginhost.serve.dashboard;

import com.google.common.base.Suppliers;
import dev.pluginhost.base.concurrent.Scheduler;
import dev.pluginhost.serve.activity.Activity;
import dev.pluginhost.serve.http.Audience;
import dev.pluginhost.serve.http.HttpRoute;
import dev.pluginhost.upstream.oauth.HostLogins;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Every route of the dashboard. None can add a server or change a command.
 *
 * <p>What serves them is loaded by the first request, so that a host which nobody watches does not
 * pay for it. Hence the lambdas, since a method reference would load its class at once.
 */
public final class DashboardRoutes implements HttpRoute.Group {
  public static final String PAGE = "/dashboard";
  public static final String CODE = "/api/dashboard/code";

  private static final String SCOPE = "/api/dashboard/scopes/{id}";
  private static final String SERVER = SCOPE + "/servers/{server}";
  private static final String TOOL = SCOPE + "/tools/{tool}";

  private record Parts(
      SignIn signIn, LiveOverview overview, PageTools tools, PageCalls calls, PageLogins logins) {}

  private final Activity activity;
  private final Supplier<Parts> parts;

  @Inject
  DashboardRoutes(
      Activity activity, Passes passes, HostLogins logins, Scheduler scheduler, Executor executor) {
    this.activity = activity;
    parts =
        Suppliers.memoize(
            () ->
                new Parts(
                    new SignIn(passes, activity),
                    new LiveOverview(new Overview(activity), passes, scheduler, executor),
                    new PageTools(executor),
                    new PageCalls(scheduler),
                    new PageLogins(logins, scheduler)));
  }

  @Override
  public List<HttpRoute> routes() {
    return List.of(
        open("GET", PAGE, call -> PageFiles.serve(call)),
        open("GET", PAGE + "/{file}", call -> PageFiles.serve(call)),
        open("POST", PAGE + "/sign-in", call -> parts.get().signIn.redeem(call)),
        HttpRoute.of("POST", CODE, call -> parts.get().signIn.giveCode(call)),
        HttpRoute.of("POST", "/api/dashboard/pass", call -> parts.get().signIn.givePass(call)),
        get("/api/dashboard/events", call -> parts.get().overview.watch(call)),
        post(SERVER + "/connect", call -> ServerButtons.connect(call, Scope.in(call, activity))),
        post(SERVER + "/restart", call -> ServerButtons.restart(call, Scope.in(call, activity))),
        post(
            SERVER + "/disconnect",
            call -> ServerButtons.disconnect(call, Scope.in(call, activity))),
        post(SERVER + "/login", call -> parts.get().logins.begin(call, Scope.in(call, activity))),
        post(
            SERVER + "/login/redirect",
            call -> parts.get().logins.paste(call, Scope.in(call, activity))),
        get(SCOPE + "/tools", call -> PageTools.list(call, Scope.in(call, activity))),
        post(TOOL, call -> PageCalls.callForResult(call, Scope.in(call, activity))),
        post(TOOL + "/check", call -> parts.get().tools.check(call, Scope.in(call, activity))),
        post(
            TOOL + "/calls",
            call -> parts.get().calls.callAndFollow(call, Scope.in(call, activity))),
        post(SCOPE + "/calls/{call}/cancel", call -> parts.get().calls.cancel(call)));
  }

  private static HttpRoute open(String method, String path, HttpRoute.Handler handler) {
    return new HttpRoute(method, path, Audience.ANYONE, handler);
  }

  private static HttpRoute get(String path, HttpRoute.Handler handler) {
    return new HttpRoute("GET", path, Audience.DASHBOARD, handler);
  }

  private static HttpRoute post(String path, HttpRoute.Handler handler) {
    return new HttpRoute("POST", path, Audience.DASHBOARD, handler);
  }
}
