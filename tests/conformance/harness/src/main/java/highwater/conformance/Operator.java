package highwater.conformance;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.AlterPartitionReassignmentsRequest;
import org.apache.kafka.common.requests.CreatePartitionsRequest;
import org.apache.kafka.common.requests.CreateTopicsRequest;
import org.apache.kafka.common.requests.DeleteTopicsRequest;
import org.apache.kafka.common.requests.ElectLeadersRequest;
import org.apache.kafka.common.requests.IncrementalAlterConfigsRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** Administers the cluster straight at the active controller, so that no network fault stands in the way. */
final class Operator {
    private static final int TIMEOUT_MS = 30_000;
    /** An election that has nothing to do does nothing. */
    private static final Set<Errors> HARMLESS = EnumSet.of(Errors.NONE, Errors.ELECTION_NOT_NEEDED,
        Errors.PREFERRED_LEADER_NOT_AVAILABLE, Errors.ELIGIBLE_LEADERS_NOT_AVAILABLE);

    private final Supplier<String> host;

    Operator(Supplier<String> host) {
        this.host = host;
    }

    void create(Plan.Topic topic) throws IOException {
        var created = new CreateTopicsRequestData.CreatableTopic().setName(topic.name()).setNumPartitions(-1)
            .setReplicationFactor((short) -1);
        for (int index = 0; index < topic.partitions(); index++) {
            created.assignments().add(new CreateTopicsRequestData.CreatableReplicaAssignment()
                .setPartitionIndex(index).setBrokerIds(topic.assignment().get(index)));
        }
        topic.config().forEach((name, value) -> created.configs()
            .add(new CreateTopicsRequestData.CreatableTopicConfig().setName(name).setValue(value)));
        var request = new CreateTopicsRequestData().setTimeoutMs(TIMEOUT_MS);
        request.topics().add(created);
        call(new CreateTopicsRequest.Builder(request));
    }

    void delete(String topic) throws IOException {
        call(new DeleteTopicsRequest.Builder(
            new DeleteTopicsRequestData().setTopicNames(List.of(topic)).setTimeoutMs(TIMEOUT_MS)));
    }

    void addPartitions(Plan.Topic topic, int from, int to) throws IOException {
        var request = new CreatePartitionsRequestData().setTimeoutMs(TIMEOUT_MS);
        request.topics().add(new CreatePartitionsRequestData.CreatePartitionsTopic().setName(topic.name())
            .setCount(to).setAssignments(topic.assignment().subList(from, to).stream()
                .map(ids -> new CreatePartitionsRequestData.CreatePartitionsAssignment().setBrokerIds(ids)).toList()));
        call(new CreatePartitionsRequest.Builder(request));
    }

    void reassign(String topic, List<List<Integer>> assignment) throws IOException {
        var moved = new AlterPartitionReassignmentsRequestData.ReassignableTopic().setName(topic);
        for (int index = 0; index < assignment.size(); index++) {
            moved.partitions().add(new AlterPartitionReassignmentsRequestData.ReassignablePartition()
                .setPartitionIndex(index).setReplicas(assignment.get(index)));
        }
        call(new AlterPartitionReassignmentsRequest.Builder(
            new AlterPartitionReassignmentsRequestData().setTopics(List.of(moved)).setTimeoutMs(TIMEOUT_MS)));
    }

    void elect(String topic, int partitions, boolean unclean) throws IOException {
        call(new ElectLeadersRequest.Builder(unclean ? ElectionType.UNCLEAN : ElectionType.PREFERRED,
            IntStream.range(0, partitions).mapToObj(index -> new TopicPartition(topic, index)).toList(), TIMEOUT_MS));
    }

    /** Changes a topic's settings, or with no topic the brokers' cluster-wide ones. */
    void set(String topic, Map<String, String> settings) throws IOException {
        var resource = new IncrementalAlterConfigsRequestData.AlterConfigsResource()
            .setResourceType((topic == null ? ConfigResource.Type.BROKER : ConfigResource.Type.TOPIC).id())
            .setResourceName(topic == null ? "" : topic);
        settings.forEach((name, value) -> resource.configs()
            .add(new IncrementalAlterConfigsRequestData.AlterableConfig().setName(name).setValue(value)));
        var request = new IncrementalAlterConfigsRequestData();
        request.resources().add(resource);
        call(new IncrementalAlterConfigsRequest.Builder(request));
    }

    private void call(AbstractRequest.Builder<?> builder) throws IOException {
        AbstractRequest request = builder.build();
        RequestHeader header = new RequestHeader(request.apiKey(), request.version(), "operator", 0);
        ByteBuffer bytes = request.serializeWithHeader(header);
        try (Socket socket = new Socket(host.get(), Network.CONTROLLER_PORT)) {
            socket.setSoTimeout(TIMEOUT_MS);
            socket.setTcpNoDelay(true);
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            out.writeInt(bytes.remaining());
            out.write(bytes.array(), bytes.position(), bytes.remaining());
            DataInputStream in = new DataInputStream(socket.getInputStream());
            var response = AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header);
            if (!HARMLESS.containsAll(response.errorCounts().keySet())) {
                throw new IOException("the controller refused " + request.apiKey() + ": " + response);
            }
        }
    }
}
