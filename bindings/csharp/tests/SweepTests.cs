using System.Reflection;

namespace Tilelore.Tests;

/// <summary>Calls every public member of every native object with seeded random arguments, good and bad.</summary>
internal static class SweepTests
{
    public static void NoCallCrashes()
    {
        string? scale = Environment.GetEnvironmentVariable("TILELORE_SWEEP");
        int seeds = 6 * (int.TryParse(scale, out int times) ? times : 1);
        MethodBase[] members = [.. typeof(World).Assembly.GetExportedTypes()
            .Where(type => type.IsSubclassOf(typeof(Handle)))
            .SelectMany(type => type.GetMembers(BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly))
            .OfType<MethodBase>()
            .Where(member => !member.ContainsGenericParameters)
            .OrderBy(member => $"{member.DeclaringType} {member}", StringComparer.Ordinal)];
        var succeeded = new HashSet<MethodBase>();
        for (int seed = 0; seed < seeds; seed++)
        {
            var sweep = new Sweep(seed);
            for (int i = 0; i < 8 * members.Length; i++)
            {
                MethodBase member = sweep.Pick(members);
                if (sweep.Call(member)) succeeded.Add(member);
            }
            sweep.DisposeInAnyOrder(members);
        }
        Check.That(succeeded.Count > 0.85 * members.Length, $"only {succeeded.Count} of {members.Length} members ever succeeded");
    }
}

internal sealed class Sweep
{
    private static readonly string[] Sources = ["examples/maps/village.tmx", "cylinder:width=8,height=6,pattern=hex", "sphere:radius=2"];

    private readonly Random random;
    private readonly World world;
    private readonly List<Handle> handles = [];
    private readonly List<byte[]> saved = [[], [1, 2, 3]];

    public Sweep(int seed)
    {
        random = new Random(seed);
        world = World.Load(Sources[seed % Sources.Length]);
        var (crowd, scene, projector) = (new Crowd(world), new Scene(world), new ViewProjector(world.Surface));
        crowd.Add(world.FindNearestOpen(new Cell(0)));
        handles.AddRange([world,
            world.Surface,
            world.Details!,
            crowd,
            scene,
            projector,
            new SurfaceView(projector, new Cell(1)),
            new SurfaceMesh(world.Surface),
            new CellSet(world),
            new Field(world),
            new MoveRange(world),
            new Route(world),
            new Fog(world),
            new LightMap(world),
            new Picture(world),
            new Mover(world),
            new PathSearch(world)]);
        Objects.Add(scene.Add(new() { Cell = new Cell(1) }));
    }

    private List<ObjectId> Objects { get; } = [];

    public T Pick<T>(params T[] choices) => choices[random.Next(choices.Length)];

    /// <summary>Returns whether the call succeeded. Only the documented exceptions may be thrown.</summary>
    public bool Call(MethodBase member)
    {
        try
        {
            object?[] arguments = [.. member.GetParameters().Select(each => each.IsOptional && Pick(true, false) ? each.DefaultValue : Make(each.ParameterType))];
            object? result = member is ConstructorInfo constructor
                ? constructor.Invoke(arguments)
                : member.Invoke(member.IsStatic ? null : PickHandle(member.DeclaringType!), arguments);
            if (result is Handle handle && !handles.Contains(handle)) handles.Add(handle);
            if (result is byte[] bytes) saved.Add(bytes);
            if (result is ObjectId id) Objects.Add(id);
            return true;
        }
        catch (TargetInvocationException thrown) when (thrown.InnerException is TileloreException or ArgumentException or InvalidOperationException)
        {
            return false;
        }
    }

    public void DisposeInAnyOrder(MethodBase[] members)
    {
        foreach (Handle handle in handles.OrderBy(_ => random.Next()).ToArray())
        {
            handle.Dispose();
            for (int i = 0; i < 5; i++) Call(Pick(members));
        }
    }

    // The first object of each type is picked most, so that a call's arguments often belong to one world.
    private Handle PickHandle(Type type) => Rarely() ? Pick([.. handles.Where(type.IsInstanceOfType)]) : handles.First(type.IsInstanceOfType);

    private bool Rarely() => random.Next(8) == 0;

    private object? Make(Type type)
    {
        type = type.IsByRef ? type.GetElementType()! : Nullable.GetUnderlyingType(type) ?? type;
        if (!type.IsValueType && random.Next(16) == 0) return null;
        if (type == typeof(Cell)) return Rarely() ? Pick(Cell.None, (-7, 900), (int.MaxValue, int.MinValue, 1)) : world.CellOf(random.Next(world.Width * world.Height));
        if (type == typeof(ObjectId)) return Rarely() ? (ObjectId)77 : Pick([.. Objects]);
        if (type == typeof(byte[])) return Pick([.. saved]);
        if (type.IsEnum) return Rarely() ? Enum.ToObject(type, Pick(-1, 99)) : Pick([.. Enum.GetValues(type).Cast<object>()]);
        if (type.IsSubclassOf(typeof(Handle))) return PickHandle(type);
        if (type.IsSubclassOf(typeof(Delegate))) return MakeDelegate(type);
        if (type.IsArray || type.IsInterface) return MakeArray(type.GetElementType() ?? type.GetGenericArguments()[0]);
        return Type.GetTypeCode(type) switch
        {
            TypeCode.Boolean => Pick(true, false),
            TypeCode.String => Pick("", "a", "#.\n..", "é\ud800"),
            TypeCode.Char => Pick('a', '\0', 'é'),
            TypeCode.Double => Rarely() ? Pick(-1, 1e300, double.NaN, double.NegativeInfinity) : Pick(0.5, 1, 2.5),
            TypeCode.Int32 => Rarely() ? Pick(-1, int.MinValue, int.MaxValue) : Pick(0, 0, 1, 1, 2, 3),
            TypeCode.Object => MakeObject(type),
            _ => Convert.ChangeType(Pick(0, 1, 2, 200), type, null),
        };
    }

    private Delegate? MakeDelegate(Type type)
    {
        Func<Cell, Cell, double, double> cost = (from, to, usual) => random.Next(400) == 0 ? throw new ArgumentException("mine") : usual;
        Func<Cell, double> score = cell => Pick(0, 0.5, double.NegativeInfinity);
        Func<Cell, Cell, bool> choose = (a, b) => Pick(true, false);
        return new Delegate[] { cost, score, choose }.FirstOrDefault(type.IsInstanceOfType);
    }

    private Array MakeArray(Type element)
    {
        var array = Array.CreateInstance(element, Pick(0, 1, 1, 2, 3));
        for (int i = 0; i < array.Length; i++) array.SetValue(Make(element), i);
        return array;
    }

    private object MakeObject(Type type)
    {
        object made = Activator.CreateInstance(type)!;
        PropertyInfo[] properties = [.. type.GetProperties().Where(each => each.GetSetMethod() != null)];
        foreach (PropertyInfo property in properties.OrderBy(each => each.Name, StringComparer.Ordinal))
        {
            if (type.IsValueType || random.Next(properties.Length) < 2) property.SetValue(made, Make(property.PropertyType));
        }
        return made;
    }
}
