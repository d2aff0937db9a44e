pragma solidity 0.8.39;

/// Merkle roots, in one list for each account. An account can only add to its own list. There is
/// no owner and no upgrade, so nobody can change or remove an entry.
contract Anchors {
    struct Anchor {
        /// SHA-256 of the log's name.
        bytes32 log;
        /// The RFC 6962 root of the log's first `size` entries.
        bytes32 root;
        uint64 size;
        uint64 blockNumber;
        uint64 blockTime;
    }

    mapping(address account => Anchor[]) private anchors;
    mapping(address account => mapping(bytes32 log => uint64)) private sizes;

    event Anchored(address indexed account, bytes32 indexed log, uint64 size, bytes32 root);

    /// A log's size must rise with each anchor, so a transaction that is sent twice counts once.
    function anchor(bytes32 log, uint64 size, bytes32 root) external {
        require(size > sizes[msg.sender][log], "the log has not grown");
        sizes[msg.sender][log] = size;
        anchors[msg.sender].push(
            Anchor(log, root, size, uint64(block.number), uint64(block.timestamp))
        );
        emit Anchored(msg.sender, log, size, root);
    }

    /// Up to `most` of an account's anchors, oldest first, from number `first` on.
    function read(address account, uint64 first, uint64 most)
        external
        view
        returns (Anchor[] memory page)
    {
        Anchor[] storage all = anchors[account];
        uint256 left = all.length > first ? all.length - first : 0;
        page = new Anchor[](left < most ? left : most);
        for (uint256 i = 0; i < page.length; i++) page[i] = all[first + i];
    }
}
