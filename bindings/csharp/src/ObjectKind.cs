namespace Tilelore;

/// <summary>An object's handle, which is valid in its own scene and in copies of that.</summary>
public enum ObjectId : ulong
{
    /// <summary>No object.</summary>
    None = 0,
}

/// <summary>The argument of every callback of an object.</summary>
/// <param name="Scene">The object's scene.</param>
/// <param name="Id">The object.</param>
/// <param name="Data">The data that the object was added with.</param>
/// <param name="Seconds">In an update, the time that passes.</param>
/// <param name="Pixel">In a drawing or a pick, where the middle of the object's underside is drawn.</param>
/// <param name="Cursor">In a pick, the pixel that is pointed at.</param>
public record struct ObjectCall(Scene Scene, ObjectId Id, object? Data, double Seconds, Point2 Pixel, Point2 Cursor);

/// <summary>
/// The callbacks of a kind of object. Each may edit the world, and add, move and remove any object. Set them
/// before an object of the kind is added.
/// </summary>
public sealed class ObjectKind
{
    /// <summary>Runs as the last act of <see cref="Scene.Add"/>.</summary>
    public Action<ObjectCall>? Start { get; set; }

    /// <summary>Runs in <see cref="Scene.Update"/>.</summary>
    public Action<ObjectCall>? Update { get; set; }

    /// <summary>Runs in <see cref="Scene.Draw"/>.</summary>
    public Action<ObjectCall>? Draw { get; set; }

    /// <summary>Returns whether the object's picture covers the cursor, for <see cref="Scene.Pick"/>.</summary>
    public Func<ObjectCall, bool>? Hit { get; set; }

    /// <summary>Runs after removal, once no other callback is running. The id is stale by then.</summary>
    public Action<ObjectCall>? Release { get; set; }
}

public sealed partial class ObjectDef
{
    /// <summary>The object's callbacks.</summary>
    public ObjectKind? Kind { get; set; }

    /// <summary>Anything of the game's own, which the callbacks and <see cref="Scene.DataOf"/> give back.</summary>
    public object? Data { get; set; }
}

/// <summary>
/// What a scene's references stand for, since bytes cannot hold them. Kinds and rules are saved as positions in
/// these lists, so a load needs lists of the same things in the same order.
/// </summary>
public sealed class SceneNames
{
    /// <summary>The kinds that objects were added with.</summary>
    public ObjectKind[] Kinds { get; set; } = [];

    /// <summary>The rules that walkers were last sent with.</summary>
    public PathOptions[] Rules { get; set; } = [];

    /// <summary>Turns an object's data into a number, for a save.</summary>
    public Func<object, int>? NumberOf { get; set; }

    /// <summary>Turns a saved number back into an object's data.</summary>
    public Func<int, object>? DataOf { get; set; }
}
