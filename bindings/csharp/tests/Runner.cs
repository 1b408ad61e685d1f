using System.Reflection;

namespace Tilelore.Tests;

/// <summary>
/// Runs each public static method of each class whose name ends in "Tests", from the root of the checkout.
/// An argument picks the tests whose names contain it, and "--bench" runs the benchmark instead.
/// </summary>
internal static class Runner
{
    public static int Main(string[] arguments)
    {
        if (arguments.Contains("--bench")) return Bench.Calls.Run();
        MethodInfo[] tests = [.. typeof(Runner).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .Where(test => arguments.All($"{test.DeclaringType!.Name}.{test.Name}".Contains))];
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException exception)
            {
                Console.WriteLine($"FAILED {test.DeclaringType!.Name}.{test.Name}: {exception.InnerException}");
                failures++;
            }
        }
        string runtime = Bench.Calls.Runtime;
        Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed on {runtime}");
        return failures == 0 && tests.Length > 0 ? 0 : 1;
    }
}
